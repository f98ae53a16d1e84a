// Matmul on a vector core. The cube core cannot reach UB, so each vector core has a mirror of its UB at the
// end of the system workspace, through which operands and results pass.
#include <fmt/core.h>

#include "highlevel/matmul/link.h"
#include "machine/sync/signals.h"
#include "machine/transfer/l1_relay.h"
#include "machine/transfer/transfer.h"

namespace toprope::cube::client {
namespace {

using enum MatmulCommand::Kind;
using When = MatmulCommand::Wait;

// Replies about an object come in order, so their count is a ticket.
struct Conversation {
  uint64_t expected = 0;
  uint64_t heard = 0;
  std::deque<uint64_t> later;
  std::optional<Region> held;  // The tile that waits in L0C.
  bool locks_cube = false;

  // An asynchronous result in the workspace. The cursor and the view move on as it is taken.
  std::optional<MatmulObject> stream;
  uint64_t stream_ticket = 0;
  View unread;
};

struct Client {
  std::shared_ptr<Link> link;
  View mirror;
  bool dual_master = false;
  std::array<Conversation, kMaxObjects> conversations{};
  std::array<std::deque<Request>, kMaxClients> early{};  // At a dual master's cube core.
};

Client& ClientOf(Core& core, const Call& call) {
  Client& client = core.State<Client>();
  if (client.link == nullptr) {
    core.BadParameter(call, "needs a cube core that serves it",
                      "call it after REGIST_MATMUL_OBJ and within its scope, or define ASCENDC_CUBE_ONLY");
  }
  return client;
}

Conversation& ConversationOf(Core& core, const MatmulObject& object, const Call& call) {
  Client& client = ClientOf(core, call);
  if (object.number < 0)
    core.BadParameter(call, "is called on an object that REGIST_MATMUL_OBJ was not given");
  return client.conversations[object.number];
}

void AwaitTicket(Core& core, const MatmulObject& object, uint64_t ticket, const Call& call) {
  for (Conversation& talk = ConversationOf(core, object, call); talk.heard < ticket; ++talk.heard)
    ClientOf(core, call).link->AwaitReply(core, object.number, call);
}

// The vector cores' TSCM buffers lie side by side, from the top of their cube core's L1 downwards.
uint32_t L1Below(const Core& core, uint64_t client_bytes) {
  const uint64_t size = core.arch().BytesOf(Space::kL1);
  return size - std::min(size, core.identity().sub_block_count * client_bytes);
}

View InCubeL1(Core& core, const View& tensor) {
  const bool cut = tensor.buffer != 0;
  const uint64_t start = cut ? core.buffers()[tensor.buffer].address : tensor.address;
  const uint64_t bytes = cut ? core.buffers()[tensor.buffer].bytes : WholeBlocks(tensor.bytes);
  View view = tensor;
  view.address = L1Below(core, start + bytes) + core.id().sub_block * bytes + tensor.address - start;
  view.buffer = view.shape = 0;
  return view;
}

View MirrorOf(Core& core, const View& tensor, const Call& call) {
  View view = ClientOf(core, call).mirror.Advanced(tensor.address);
  view.bytes = std::min(view.bytes, tensor.bytes);
  view.origin = tensor.origin;
  return view;
}

// Orders a copy out of UB against the work around it, and keeps the program's atomic mode from it.
template <typename Copy>
void Stage(Core& core, const Call& call, Copy copy) {
  const AtomicRegister atomic = std::exchange(core.registers.atomic, {});
  for (const Pipe pipe : {Pipe::kV, Pipe::kMte2}) OrderPipes(core, pipe, Pipe::kMte3, call.site);
  PipeBarrier(core, Pipe::kMte3, call.site);
  copy();
  for (const Pipe pipe : {Pipe::kV, Pipe::kMte2}) OrderPipes(core, Pipe::kMte3, pipe, call.site);
  core.registers.atomic = atomic;
}

View CopyToMirror(Core& core, const View& tensor, uint64_t bytes, const Call& call) {
  const View mirror = MirrorOf(core, tensor, call);
  const Layout whole = Layout::Contiguous(bytes);
  Stage(core, call, [&] {
    IssueTransfer(core, {call, Pipe::kMte3, DataType::kUint8, mirror, whole, tensor, whole});
  });
  return mirror;
}

void CopyToUb(Core& core, const View& dst, const View& src, const Layout& layout, const Call& call) {
  core.RequireSpace(dst, Space::kUb, "its result", call);
  for (const Pipe pipe : {Pipe::kV, Pipe::kMte3}) OrderPipes(core, pipe, Pipe::kMte2, call.site);
  PipeBarrier(core, Pipe::kMte2, call.site);
  IssueTransfer(core, {call, Pipe::kMte2, DataType::kUint8, dst, layout, src, layout});
  // The next request leaves by MTE3, and may have the cube core overwrite `src`.
  for (const Pipe pipe : {Pipe::kV, Pipe::kMte3}) OrderPipes(core, Pipe::kMte2, pipe, call.site);
}

void Post(Core& core, Request request) {
  request.l1_end = L1Below(core, core.buffer_table.pipe.used[static_cast<size_t>(Space::kL1)]);
  Link& link = *ClientOf(core, request.order.call).link;
  link.Post(core, std::move(request));
}

Order OrderOnly(const Call& call) { return {{}, {kEnd}, call, nullptr, Space::kNone}; }

// A copy from the mirror is waited for, so that the mirror may be used again.
void PostCopy(Core& core, const View& dst, const View& src, bool staged, const L1Copy& copy,
              const Call& call) {
  Post(core, {.kind = Request::Kind::kCopy,
              .order = OrderOnly(call),
              .wants_reply = staged,
              .copy = [copy, to = InCubeL1(core, dst), src] { copy(to, src); }});
  if (staged) ClientOf(core, call).link->AwaitReply(core, kMaxObjects, call);
}

void RelayCopy(Core& core, const View& dst, const View& src, uint64_t src_bytes, const L1Copy& copy,
               const Call& call) {
  const bool staged = src.space == Space::kUb;
  PostCopy(core, dst, staged ? CopyToMirror(core, src, src_bytes, call) : src, staged, copy, call);
}

void StartStream(Core& core, Conversation& talk, const MatmulObject& object, const Call& call) {
  if (!IsBound(object.workspace))
    core.BadParameter(call, "has nowhere to keep an asynchronous result", "call SetWorkspace first");
  talk.stream = object;
  talk.stream_ticket = talk.expected;
  talk.unread = object.workspace;
  talk.locks_cube = false;
  for (TileCursor tile; Advance(object, tile);) ++talk.expected;
  Post(core, {Request::Kind::kStream, {object, {kIterate}, call, &object, Space::kUb}});
}

// What a command leaves in the mirror of its destination.
void CollectResult(Core& core, const MatmulObject& object, const MatmulCommand& command, const Region& tile,
                   const Call& call) {
  const bool is_tile = command.kind == kGetTile;
  ResultPlace place = PlaceOf(object, is_tile ? tile : WholeResult(object), Space::kUb,
                              is_tile ? command.sequential : command.kind == kIterateBatch);
  if (command.kind == kIterateBatch)
    place.layout = Layout::Contiguous(MatricesIn(command.batch) * place.layout.Extent());
  CopyToUb(core, command.dst.Advanced(place.offset), MirrorOf(core, command.dst, call).Advanced(place.offset),
           place.layout, call);
}

View TakeUnread(Core& core, Conversation& talk, const View& dst, uint64_t bytes, const Call& call) {
  View part = std::exchange(talk.unread, talk.unread.Advanced(bytes));
  part.bytes = std::min(part.bytes, bytes);
  if (IsBound(dst)) CopyToUb(core, dst, part, Layout::Contiguous(bytes), call);
  return part;
}

// A dual master's cube core multiplies what it was given itself, once each vector core has reached the call.
bool RunAsMaster(Core& core, MatmulObject& object, const MatmulCommand& command, const Call& call) {
  Client& master = ClientOf(core, call);
  const std::span clients = std::span(master.early).first(core.slot().scheduler->grid().vectors);
  for (const std::deque<Request>& requests : clients) {
    while (requests.empty()) {
      auto [sender, request] = master.link->Collect(core, call.site);
      clients[sender].push_back(std::move(request));
    }
    Follow(core, requests.front());
  }
  RunMatmul(object, command, call);
  for (uint32_t client = 0; client < clients.size(); ++client) {
    if (clients[client].front().wants_reply) master.link->Reply(core, client, object.number, call.site);
    clients[client].pop_front();
  }
  return true;
}

}  // namespace

bool Register(MatmulObject* const* objects, uint32_t count, const void* workspace, Site site) {
  const Call call{"REGIST_MATMUL_OBJ", site};
  const bool is_cube = CubeCore(call) != nullptr;
  Core& core = CurrentCore(call);
  const Grid& grid = core.slot().scheduler->grid();
  if (grid.cubes == 0 || grid.vectors == 0) {
    core.BadParameter(call, "needs a kernel with both cube and vector cores",
                      "declare it __mix__(1, 2), or for a cube kernel define ASCENDC_CUBE_ONLY");
  }
  if (workspace == nullptr) {
    core.BadParameter(call, "is given no system workspace",
                      "pass the kernel GetLibApiWorkSpaceSize() bytes in a __kfc_workspace__ parameter");
  }
  const bool dual_master = objects[0]->options.dual_master;
  for (uint32_t number = 0; number < count; ++number) {
    const MatmulObject& object = *objects[number];
    if (object.options.dual_master != dual_master)
      core.BadParameter(call, "needs enableMixDualMaster to be the same in all its objects");
    if (dual_master && grid.vectors == 2 && !(object.a.shared && object.b.shared))
      core.BadParameter(call, "takes enableMixDualMaster in a 1:2 kernel only if A and B are both IBSHARE");
    objects[number]->number = static_cast<int8_t>(number);
  }
  const std::shared_ptr<Link> link = Link::Join(core);
  if (dual_master) {
    core.State<Client>() = {.link = link, .dual_master = true};
    core.State<ReservedFlags>() = {2 * count, site};
    return false;
  }
  if (is_cube) {
    Serve(core, *link, {objects, count}, site);
    return true;
  }
  const uint64_t ub_bytes = core.memory.size(Space::kUb);
  const uint64_t rank = core.id().block % grid.groups * grid.vectors + core.id().sub_block;
  const uint64_t end = reinterpret_cast<uint64_t>(workspace) + SystemWorkspaceBytes(core.arch().number);
  core.State<Client>() = {link,
                          {.address = end - (rank + 1) * ub_bytes, .bytes = ub_bytes, .space = Space::kGm}};
  core.State<L1Relay>().forward = RelayCopy;
  core.State<ReservedFlags>() = {2 * count, site};
  return false;
}

void Leave(Site site) {
  const Call call{"REGIST_MATMUL_OBJ", site};
  Core& core = CurrentCore(call);
  if (core.State<Client>().link == nullptr) return;
  if (!core.State<Client>().dual_master) Post(core, {Request::Kind::kLeave, OrderOnly(call)});
  core.State<Client>().link = nullptr;
  core.State<L1Relay>() = {};
  core.State<ReservedFlags>() = {};
}

View Share(const View& tensor, const Call& call) {
  Core& core = CurrentCore(call);
  if (ClientOf(core, call).dual_master) core.Unsupported("a LocalTensor with enableMixDualMaster", call.site);
  if (tensor.space == Space::kL1) return InCubeL1(core, tensor);
  core.RequireSpace(tensor, Space::kUb, "its tensor", call);
  return CopyToMirror(core, tensor, std::min(tensor.bytes, core.memory.size(Space::kUb) - tensor.address),
                      call);
}

void CopyPaddedToL1(const View& dst, const View& src, DataType type, const Bursts& bursts,
                    const NdToNz& shape, const Call& call) {
  Core& core = CurrentCore(call);
  if (ClientOf(core, call).dual_master) core.Unsupported("a LocalTensor with enableMixDualMaster", call.site);
  core.RequireSpace(dst, Space::kL1, "dst", call);
  core.RequireSpace(src, Space::kUb, "src", call);
  core.RequireRange(shape.matrices, 1, 1, "ndNum", call);
  const View mirror = MirrorOf(core, src, call);
  if (Layout::Strided(bursts.length, bursts.count, uint64_t{bursts.length} + bursts.destination_gap)
          .Extent() > mirror.bytes)
    core.Unsupported("a DataCopyPad into L1 that spreads its source over more than that tensor's size",
                     call.site);
  Stage(core, call, [&] { CopyPadded(mirror, src, type, bursts, {}, call); });
  PostCopy(
      core, dst, mirror, true,
      [=](const View& to, const View& from) { CopyNdToNz(to, from, type, shape, call); }, call);
}

bool Run(MatmulObject& object, const MatmulCommand& command, const Call& call) {
  Core& core = CurrentCore(call);
  Conversation& talk = ConversationOf(core, object, call);
  if (command.kind == kEnd) {
    object.cursor = {};
    if (std::exchange(talk.locks_cube, false))
      Post(core, {Request::Kind::kOrder, {object, command, call, &object, Space::kNone}});
    return true;
  }
  if (object.options.dual_master) {
    if (command.kind != kIterateAll)
      core.BadParameter(call, "is not available with enableMixDualMaster", "use IterateAll");
    if (command.dst.space != Space::kGm)
      core.Unsupported("a LocalTensor with enableMixDualMaster", call.site);
    if (core.id().is_cube) return RunAsMaster(core, object, command, call);
  }
  if (command.kind == kGetTile && talk.stream) {
    if (command.dst.space == Space::kGm)
      core.Unsupported("GetTensorC into GM after an asynchronous Iterate whose C is in UB", call.site);
    TakeTile(object, command.dst, call);
    return true;
  }
  Request request{Request::Kind::kOrder, {object, command, call, &object, command.dst.space}};
  if (!command.fake) CheckSettings(core, object, call);
  if (command.kind == kIterate) {
    if (IsBound(command.dst)) core.BadParameter(call, "into a tensor in CO1 needs ASCENDC_CUBE_ONLY");
    const bool streams = command.wait != When::kNow && object.c.declared == Space::kUb;
    if (streams && command.accumulates)
      core.Unsupported("an asynchronous Iterate with enPartialSum", call.site);
    if (streams && !object.cursor.started) StartStream(core, talk, object, call);
    const bool more = Advance(object, object.cursor);
    if (streams || !more) return more;
    talk.held = TileAt(object, object.cursor);
  } else if (command.kind == kGetTile) {
    if (!talk.held) core.BadParameter(call, "needs a tile in L0C, but no Iterate has made one");
  } else {
    object.cursor = {};
    talk.unread = command.dst;
  }
  talk.stream.reset();
  talk.locks_cube = command.kind == kIterate || command.keeps_tile;

  const bool into_ub = command.dst.space == Space::kUb;
  if (into_ub && command.wait != When::kNow) core.BadParameter(call, "cannot write to UB asynchronously");
  if (into_ub && command.atomic != 0) core.Unsupported("enAtomic with a result in UB", call.site);
  if (into_ub) request.order.command.dst = MirrorOf(core, command.dst, call);
  if (command.dst.space == Space::kL1) request.order.command.dst = InCubeL1(core, command.dst);
  const bool later = command.wait == When::kLater && command.kind != kIterate;
  request.wants_reply = later || command.wait == When::kNow;
  talk.expected += request.wants_reply ? 1 : 0;
  Post(core, std::move(request));
  if (later) talk.later.push_back(talk.expected);
  if (command.wait == When::kNow) AwaitTicket(core, object, talk.expected, call);
  if (into_ub) CollectResult(core, object, command, talk.held.value_or(Region{}), call);
  return true;
}

void Wait(MatmulObject& object, const Call& call) {
  Core& core = CurrentCore(call);
  Conversation& talk = ConversationOf(core, object, call);
  if (core.id().is_cube) return;
  if (talk.later.empty()) {
    core.Hang({.kind = Kind::kDeadlock,
               .site = call.site,
               .message = fmt::format("{} waits for a notice that no earlier call asked for", call.api),
               .help = "make the call asynchronous, and pass true for waitIterateAll or waitIterateBatch"});
  }
  AwaitTicket(core, object, talk.later.front(), call);
  talk.later.pop_front();
}

View TakeTile(MatmulObject& object, const View& dst, const Call& call) {
  Core& core = CurrentCore(call);
  Conversation& talk = ConversationOf(core, object, call);
  if (!talk.stream || !Advance(*talk.stream, talk.stream->cursor)) {
    core.Hang(
        {.kind = Kind::kDeadlock,
         .site = call.site,
         .message = fmt::format("{} waits for a tile, but no asynchronous Iterate has one left", call.api),
         .help = "take one tile for each baseM by baseN block of the core's share"});
  }
  const Region tile = TileAt(*talk.stream, talk.stream->cursor);
  const uint64_t bytes = PlaceOf(*talk.stream, tile, Space::kUb, true).layout.Extent();
  AwaitTicket(core, object, ++talk.stream_ticket, call);
  return TakeUnread(core, talk, dst, bytes, call);
}

View TakeBatch(MatmulObject& object, const View& dst, uint32_t matrices, const Call& call) {
  Core& core = CurrentCore(call);
  Conversation& talk = ConversationOf(core, object, call);
  if (!IsBound(talk.unread)) core.BadParameter(call, "comes before IterateNBatch");
  AwaitTicket(core, object, talk.expected, call);
  talk.later.clear();
  return TakeUnread(core, talk, dst,
                    matrices * PlaceOf(object, WholeResult(object), Space::kUb, true).layout.Extent(), call);
}

}  // namespace toprope::cube::client
