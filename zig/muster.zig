//! Muster for Zig: declare a thing where you define it, and let the linker gather it.
//!
//!     const limits = muster.Collection("demo.limits", i32);
//!
//!     pub const soft: i32 = 20;
//!     comptime {
//!         limits.register(@This(), "soft", .{});
//!     }
//!
//!     var all = limits.iterator();
//!     while (all.next()) |limit| use(limit.*);
//!
//! These are the collections of `muster.h`, whose order and failures apply.

const std = @import("std");
const builtin = @import("builtin");

pub const Options = struct {
    key: ?[]const u8 = null,
    /// Lower numbers come first.
    order: i32 = 0,
};

/// An entry's record. An array of these is the room that `sortInto` takes.
pub const Record = [*]const u8;

/// What an entry says about itself.
pub const Entry = extern struct {
    collection: [*:0]const u8,
    key: ?[*:0]const u8,
    key_length: usize,
    name: [*:0]const u8,
    scope: [*:0]const u8,
    file: [*:0]const u8,
    line: u32,
    sequence: u32,
    size: u32,
    alignment: u32,
    order: i32,
};

/// The collection of this name. `T` has a C layout.
pub fn Collection(comptime name: [:0]const u8, comptime T: type) type {
    // The compiler refuses a field that has no C layout.
    _ = @sizeOf(extern struct { element: T });

    return struct {
        const query: Query = .{ .collection = name, .size = @sizeOf(T), .alignment = @alignOf(T) };

        /// Registers a `pub` declaration of `Container`: a `T`, or a function that a `T` can point
        /// to. Call it from a `comptime` block in a file that the program uses.
        ///
        /// Zig gives no line outside a function, so entries go in the order of their declarations.
        pub fn register(comptime Container: type, comptime item: [:0]const u8, comptime options: Options) void {
            const address = &@field(Container, item);
            const is_function = @typeInfo(@TypeOf(address.*)) == .@"fn";
            const reference: if (is_function) T else *const T = address;
            place(if (is_function) 2 else 1, reference, body(query, Container, item, options));
        }

        /// The value with this key.
        pub fn find(key: [*:0]const u8) ?*const T {
            return value(muster_zig_find(&query, key) orelse return null);
        }

        /// The entries in order. It needs a heap; with none, use `sortInto`.
        pub fn iterator() Iterator {
            var range: Range = undefined;
            muster_zig_sorted(&query, &range);
            return .{ .records = range.records() };
        }

        /// The entries in order, sorted in room that the caller lends.
        pub fn sortInto(room: []Record) Iterator {
            var range: Range = undefined;
            muster_zig_sort_into(&query, room.ptr, room.len, &range);
            return .{ .records = range.records() };
        }

        pub const Iterator = struct {
            records: []const Record,
            position: usize = 0,

            pub fn next(self: *Iterator) ?*const T {
                if (self.position == self.records.len) return null;
                defer self.position += 1;
                return value(self.records[self.position]);
            }

            /// The key, name and place of the value that `next` gave last.
            pub fn entry(self: Iterator) Entry {
                var described: Entry = undefined;
                muster_zig_describe(self.records[self.position - 1], &described);
                return described;
            }
        };

        fn value(record: Record) *const T {
            return @ptrCast(@alignCast(muster_zig_value(record)));
        }
    };
}

/// The pointer-free part of a record, as `docs/format.md` specifies it.
fn body(comptime query: Query, comptime Container: type, comptime item: []const u8, comptime options: Options) []const u8 {
    const declarations = std.meta.declarations(Container);
    @setEvalBranchQuota(1000 * (declarations.len + 10));
    const sequence = for (declarations, 0..) |declaration, position| {
        if (std.mem.eql(u8, declaration.name, item)) break position;
    } else @compileError("make `" ++ item ++ "` pub");

    const key = options.key orelse "";
    const file = @typeName(Container);
    const membership = little(u32, query.size) ++ little(u32, query.alignment) ++ std.mem.span(query.collection) ++ "\x00";
    return little(i32, options.order) ++ little(u32, 0) ++ little(u32, sequence) ++ little(u32, membership.len) ++
        little(u16, if (options.key == null) 0xFFFF else key.len) ++
        little(u16, item.len) ++ little(u16, 0) ++ little(u16, file.len) ++
        membership ++ key ++ "\x00" ++ item ++ "\x00\x00" ++ file ++ "\x00";
}

fn little(comptime Int: type, comptime number: Int) [@sizeOf(Int)]u8 {
    return std.mem.toBytes(std.mem.nativeToLittle(Int, number));
}

fn place(comptime form: u8, comptime reference: anytype, comptime bytes: []const u8) void {
    // Zig's own back end leaves stale bytes between the items of a section.
    if (builtin.zig_backend != .stage2_llvm)
        @compileError("Muster needs the LLVM back end: set `.use_llvm = true` in build.zig, or pass -fllvm");
    const word = @sizeOf(usize);
    const padded = std.mem.alignForward(usize, bytes.len, word);
    const Stored = extern struct { header: [8]u8, reference: @TypeOf(reference), body: [padded]u8 };
    const stored: Stored = .{
        .header = [_]u8{ 1, 4, form, word } ++ little(u32, @sizeOf(Stored)),
        .reference = reference,
        .body = bytes[0..bytes.len].* ++ [_]u8{0} ** (padded - bytes.len),
    };

    const format = builtin.object_format;
    const section = switch (format) {
        .elf => "muster",
        .macho => "__DATA,__muster,regular,no_dead_strip",
        .coff => ".muster$m",
        else => @compileError("Muster's Zig package does not know how to gather records on this target"),
    };
    // Every record in a binary must have the same section flags.
    const placed = if (format == .coff or builtin.os.tag == .freestanding) struct {
        const record: Stored linksection(section) = stored;
    } else struct {
        var record: Stored linksection(section) = stored;
    };
    @setEvalBranchQuota(100 * bytes.len + 10_000);
    const symbol = "muster_" ++ std.fmt.hex(std.hash.Fnv1a_64.hash(bytes));
    @export(&placed.record, .{ .name = symbol, .visibility = .hidden });

    // A linker drops a section that nothing refers to. It keeps these two, which are never run.
    if (format != .macho) {
        const anchor = struct {
            const pointer: *const Stored linksection(if (format == .elf) ".jcr" else ".CRT$XCZZ") = &placed.record;
        };
        @export(&anchor.pointer, .{ .name = symbol ++ "_kept", .visibility = .hidden });
    }
}

const Query = extern struct { collection: [*:0]const u8, size: usize, alignment: usize };

const Range = extern struct {
    next: [*]const Record,
    end: [*]const Record,
    current: ?Record,
    once: c_int,

    fn records(self: Range) []const Record {
        return self.next[0 .. self.end - self.next];
    }
};

extern fn muster_zig_sorted(*const Query, *Range) void;
extern fn muster_zig_sort_into(*const Query, [*]Record, usize, *Range) void;
extern fn muster_zig_find(*const Query, [*:0]const u8) ?Record;
extern fn muster_zig_describe(Record, *Entry) void;
extern fn muster_zig_value(Record) *const anyopaque;
