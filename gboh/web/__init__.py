"""The app's pages. The server and the browser's own copy of gboh both answer through `router`."""
