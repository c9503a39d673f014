"""The REST routes. They translate between the wire and the engine, and hold no logic."""
