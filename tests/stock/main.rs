//! Run by `scripts/system/stock`.
