const std = @import("std");

pub fn build(b: *std.Build) void {
    const program = b.addExecutable(.{
        .name = "limits",
        // Muster cannot register with Zig's own back end.
        .use_llvm = true,
        .root_module = b.createModule(.{
            .root_source_file = b.path("main.zig"),
            .target = b.standardTargetOptions(.{}),
            .optimize = b.standardOptimizeOption(.{}),
            .imports = &.{.{ .name = "muster", .module = b.dependency("muster", .{}).module("muster") }},
        }),
    });
    b.step("run", "Run the program").dependOn(&b.addRunArtifact(program).step);
}
