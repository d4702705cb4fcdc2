"""HTML that outgrew its feature. A view reads no state, and changes none."""
