"""What every layer needs: errors, notices, limits, bundled resources and safe file access."""
