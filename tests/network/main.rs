//! Run by `scripts/system/network`.
