"""What scripts import as agno, kern and praisonaiagents. These classes declare; the engine runs."""
