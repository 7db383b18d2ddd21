"""The runner in the user's own interpreter, where packages, files and the network are the real ones."""
