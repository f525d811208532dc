"""Who may call the box, and what each caller may reach."""
