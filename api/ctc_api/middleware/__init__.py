"""What a request passes before any route. `app` puts the layers in order."""
