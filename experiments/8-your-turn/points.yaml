title: Your own points
summary: Drag one, and it learns again.
order: 680
classes: [Red, Blue]
data:
  generate:
    {shape: blobs, rows: 20, noise: 1}
train:
  rate: 0.1
page: [lab, exercise: {ask: line}]
