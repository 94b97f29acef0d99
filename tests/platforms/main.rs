//! Run by `scripts/system/platforms`.
