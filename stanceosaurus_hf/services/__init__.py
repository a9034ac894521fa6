"""The only code that calls outside services: collectors of posts, and sources of evidence."""
