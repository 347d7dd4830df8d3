"""What blocks ask of a finished run, worked out here so that they need no model arithmetic."""
