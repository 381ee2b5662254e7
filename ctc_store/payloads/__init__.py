"""What each kind of job is asked to do. The API takes a payload as its request, and a worker as its order."""
