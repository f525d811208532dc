"""The box as a service: systemd, ports, set-up, and reports of its health."""
