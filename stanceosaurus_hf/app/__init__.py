"""The Gradio app behind `stanceosaurus demo` and the Space."""
