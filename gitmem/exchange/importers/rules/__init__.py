"""Rules for agents, such as `CLAUDE.md` and `.cursor/rules`: a memory for each section of each."""
