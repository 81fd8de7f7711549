const std = @import("std");

pub fn build(b: *std.Build) void {
    const module = b.addModule("muster", .{ .root_source_file = b.path("muster.zig"), .link_libc = true });
    module.addIncludePath(b.path("../include"));
    module.addCSourceFile(.{ .file = b.path("reader.c") });
}
