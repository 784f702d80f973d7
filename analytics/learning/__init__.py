"""The parts of the method `learned`: its features, its weights, and how they are fitted."""
