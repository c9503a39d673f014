"""The pages. They translate and draw; what is true is decided by the engine."""
