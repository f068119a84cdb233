"""The web server: the page, the JSON API, Ormah's routes and MCP over HTTP."""
