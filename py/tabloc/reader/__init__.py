"""The Reader: conversations with AI models, translated as they are read."""
