"""Plan → Dance: turning chosen moves into frames."""
