"""What HTML and Markdown share: pieces of source, the passages they form, and writing them back."""
