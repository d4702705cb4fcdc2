"""What is sent with a text to help: examples, its surroundings, and what its codes stand for."""
