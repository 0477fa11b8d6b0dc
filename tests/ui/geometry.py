"""What makes a drawing legible."""

from itertools import combinations


def assert_no_labels_overlap(scene):
    outlines = [node.outline.translated(node.pos()) for node in map(scene.nodes.get, scene.boxes)]
    assert not any(one.intersects(other) for one, other in combinations(outlines, 2))


def assert_legible(scene):
    assert_no_labels_overlap(scene)
    for (source, target, _), arc in scene.arcs.items():
        line = arc.drawn.path
        points = [line.pointAtPercent(step / 50) for step in range(51)]
        for name in scene.boxes.keys() - {source, target}:
            outline = scene.nodes[name].outline.translated(scene.nodes[name].pos())
            assert not any(map(outline.contains, points)), f"{source} → {target} crosses {name}"
