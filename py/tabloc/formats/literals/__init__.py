"""Messages that are literals in a program, PHP or JavaScript. Nothing is ever executed."""
