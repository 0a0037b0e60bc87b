from tablewire.drivers.core.loop import MAX_QUEUED, MAX_STREAK, Loop
from tablewire.drivers.sim.twin import Twin


def test_posts_come_first_and_then_deadlines_in_order():
    loop, ran = Loop(Twin().clock), []
    for name, t_us in ("late", 3_600_000_000), ("early", 0):
        loop.timer(lambda name=name: ran.append((name, loop.clock.now_us()))).at(t_us)
    loop.post(ran.append, "post")
    loop.run(lambda: len(ran) == 3)
    assert ran == ["post", ("early", 0), ("late", 3_600_000_000)]


def test_only_a_timers_latest_deadline_counts():
    loop, ran = Loop(Twin().clock), []
    timer = loop.timer(lambda: ran.append(loop.clock.now_us()))
    for t_us in [*range(3 * MAX_QUEUED), 50, None, 50]:
        timer.at(t_us)
    loop.run(until_us=100_000)
    assert ran == [50]


def test_a_queue_that_overflows_says_so_once():
    loop, ran = Loop(Twin().clock), []
    loop.on_overflow = lambda: ran.append("overflow")
    for index in range(MAX_QUEUED + 10):
        loop.offer(ran.append, index)
    loop.run(until_us=1)
    assert ran == [*range(MAX_QUEUED), "overflow"]


def test_a_batch_keeps_its_place_and_is_not_unpacked_ahead_of_a_cut_off():
    loop, ran, unpacked = Loop(Twin().clock), [], []

    def batch():
        for index in range(10 * MAX_STREAK):
            unpacked.append(index)
            yield ran.append, (index,)

    loop.extend(batch())
    loop.post(ran.append, "later")
    loop.outputs.cut_off(lambda: ran.append(("cut off", len(unpacked)))).at(0)
    loop.run(until_us=1)
    assert ran == [("cut off", MAX_STREAK), *range(10 * MAX_STREAK), "later"]


def test_spawned_generators_take_turns_with_timers_in_the_order_of_their_deadlines():
    loop, ran = Loop(Twin().clock), []

    def steps(name, every_us):
        for _ in range(2):
            ran.append((name, loop.clock.now_us()))
            yield every_us

    loop.spawn(steps("slow", 30))
    loop.spawn(steps("fast", 10))
    loop.spawn(steps("stopped", 10)).stop()
    loop.timer(lambda: ran.append(("timer", loop.clock.now_us()))).at(10)
    loop.run(until_us=100)
    assert ran == [("slow", 0), ("fast", 0), ("timer", 10), ("fast", 10), ("slow", 30)]
    assert loop.next_due_us() is None
