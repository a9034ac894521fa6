"""Opening a model by name, folder or Hub id, and the bundled weights."""
