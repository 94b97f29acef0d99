// The debugger is about to attach again, after another extension's frame has ended its hold.

import { parkForeignFrames } from "../foreign-frames.ts";

parkForeignFrames();
