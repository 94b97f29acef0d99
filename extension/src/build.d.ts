/** A hash of the extension's files, by which it notices an upgrade. `build.rs` writes this module. */
export const BUILD: string;
