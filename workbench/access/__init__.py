"""Who may do what: API keys for programs, roles for people, and what logs may hold."""
