"""What `compass` exports, and the operations that the command line and the editor share."""
