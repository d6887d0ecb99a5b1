"""The commands that hand a course out: release, colab and gradescope."""
