import random
import threading
from collections.abc import Callable

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanLimits, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.id_generator import IdGenerator
from opentelemetry.sdk.trace.sampling import ALWAYS_ON

from . import _fork
from ._capture.capture import Capture
from ._clock import Clock
from ._delivery.outbox import FLUSH_SECONDS, Outbox
from ._delivery.overflow import restore_overflow, watch_overflow
from ._guard import guard
from ._record import Record, to_record
from ._worker import Worker

HEARTBEAT_MS = 30_000
# Twice as often as promised, so that one slow delivery does not make a run look lost.
_BEAT_SECONDS = HEARTBEAT_MS / 2000
# Each is named, as one that is left out is read from the application's environment.
_COUNT_LIMITS = (
    "max_attributes",
    "max_events",
    "max_links",
    "max_span_attributes",
    "max_event_attributes",
    "max_link_attributes",
)
_LENGTH_LIMITS = ("max_attribute_length", "max_span_attribute_length")

_random = random.Random()
_fork.after_fork(_random.seed)


class _Ids(IdGenerator, threading.local):
    """The stock one shares `random` with the host: it would disturb a seeded one, and repeat its ids on each start."""

    # Puts the next root span of this thread into a trace that exists.
    next_trace_id: int | None = None

    def generate_span_id(self) -> int:
        return _random.getrandbits(64)

    def generate_trace_id(self) -> int:
        given, self.next_trace_id = self.next_trace_id, None
        return given or _random.getrandbits(128)


class _Processor(SpanProcessor):
    """Its `shutdown` does nothing, as the end of the application's provider is not the end of the SDK's."""

    def __init__(self, pipeline: "Pipeline") -> None:
        self._pipeline = pipeline

    def on_end(self, span: ReadableSpan) -> None:
        guard("a span", lambda: self._pipeline.send(to_record(span)))

    def force_flush(self, timeout_millis: int = 30_000) -> bool:
        return self._pipeline.outbox.flush(min(timeout_millis / 1000, FLUSH_SECONDS))


class _LentProcessor(_Processor):
    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        guard("a span", watch_overflow, span)


class Pipeline:
    """The SDK's own tracer provider, which no sampler or limit of the application reaches."""

    def __init__(self, service: str, url: str, outbox: Outbox, capture: Capture, clock: Clock) -> None:
        self.url = url
        self.outbox = outbox
        self.clock = clock
        self._capture = capture
        self.may_register = True
        self.ids = _Ids()
        self._provider = TracerProvider(
            sampler=ALWAYS_ON,
            resource=Resource.create().merge(Resource({"service.name": service})),
            id_generator=self.ids,
            shutdown_on_exit=False,
            span_limits=SpanLimits(
                **dict.fromkeys(_COUNT_LIMITS, 10_000), **dict.fromkeys(_LENGTH_LIMITS, SpanLimits.UNSET)
            ),
        )
        # OTEL_SDK_DISABLED is for the application's own tracing, and no argument overrides it.
        self._provider._disabled = False
        self._provider.add_span_processor(_Processor(self))
        self.tracer = self._provider.get_tracer("headwater")
        self._start_beating()

    def send(self, record: Record) -> None:
        if not self.outbox.closed:
            restore_overflow(record)
            self._capture.apply(record)
            self.outbox.add(record)

    def lend_processor(self) -> SpanProcessor:
        self.may_register = False
        return _LentProcessor(self)

    def join_application(self) -> None:
        """Fills in for a missing global provider. It waits for the first step, as that can be set only once."""
        self.may_register = False
        if isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
            trace.set_tracer_provider(self._provider)

    def add_heartbeat(self, beat: Callable[[], None]) -> None:
        if self._generation != _fork.generation:
            self._start_beating()
        self._beats.add(beat)
        self._beater.wake()

    def remove_heartbeat(self, beat: Callable[[], None]) -> None:
        self._beats.discard(beat)

    def _start_beating(self) -> None:
        self._generation = _fork.generation
        self._beats: set[Callable[[], None]] = set()
        self._beater = Worker("headwater-heartbeat", self._beat, _BEAT_SECONDS)

    def _beat(self) -> float | None:
        for beat in self._beats.copy():
            guard("a heartbeat", beat)
        return _BEAT_SECONDS if self._beats and not self.outbox.closed else None
