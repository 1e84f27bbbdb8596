"""Experience: buying dots, what they would change, and the ledger."""
