"""An entrant's commands for a site."""
