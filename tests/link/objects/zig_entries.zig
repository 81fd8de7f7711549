const muster = @import("muster");

// The usual one brings in half of the standard library.
pub const panic = @import("std").debug.no_panic;

const numbers = muster.Collection("test.numbers", i32);
const functions = muster.Collection("test.functions", *const fn (i32) callconv(.c) i32);

pub const zulu: i32 = 44;
pub const alpha: i32 = 45;

pub fn next(number: i32) callconv(.c) i32 {
    return number + 1;
}

comptime {
    numbers.register(@This(), "alpha", .{});
    numbers.register(@This(), "zulu", .{});
    functions.register(@This(), "next", .{ .key = "next" });
}

extern fn harness_text(text: [*:0]const u8) void;
extern fn harness_number(number: i32) void;

export fn zig_lists() void {
    var room: [8]muster.Record = undefined;
    var all = numbers.sortInto(&room);
    harness_text("Zig:");
    while (all.next()) |number| harness_number(number.*);
    harness_text("\nZig calls:");
    harness_number(functions.find("twice").?.*(7));
    harness_text("\n");
}
