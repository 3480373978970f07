"""Making a decision file, and changing one in its own style."""
