"""The latest rollout as Prometheus' metrics."""

from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily, Metric

from banwu.box.rollout.report import RolloutSummary


def rollout_metrics(rollout: RolloutSummary) -> Iterator[Metric]:
    info = GaugeMetricFamily("banwu_rollout_info", "The latest rollout", labels=["version", "state"])
    info.add_metric([rollout.version, rollout.state], 1)
    yield info
    boxes = GaugeMetricFamily("banwu_rollout_boxes", "How many boxes are at each stage of it", labels=["stage"])
    for stage, count in rollout.stages.items():
        boxes.add_metric([stage], count)
    yield boxes
