//! Registers two values and lists them. `zig build run`

const std = @import("std");
const muster = @import("muster");

const limits = muster.Collection("app.limits", i32);

pub const soft: i32 = 20;
pub const hard: i32 = 30;

comptime {
    limits.register(@This(), "soft", .{ .key = "soft", .order = -1 });
    limits.register(@This(), "hard", .{ .key = "hard" });
}

pub fn main() !void {
    var out = std.fs.File.stdout().writerStreaming(&.{});
    var all = limits.iterator();
    while (all.next()) |limit| try out.interface.print("{s}: {}\n", .{ all.entry().key.?, limit.* });
}
