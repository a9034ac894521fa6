"""Hardware, batching, and the fast forward pass of the encoders."""
