//! Connects coding agents to a logged-in Chrome.
