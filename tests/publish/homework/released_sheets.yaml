whole numbers and a requirement:
  spec: |
    data: {generate: {shape: random-line, rows: 4, range: [-3, 3], decimals: 0}}
    model: {activation: sign, tie: mistake}
    train: {rule: signed}
    homework: {require: {train.updates: between 3 and 5}}
    page:
      - question: {ask: Train it., answer: {w: model.weights, b: model.bias}}
      - question: {ask: Which, choices: [red, green, blue, grey], answer: blue}
  sheets:
    '1002':
      key: -3; 2; -1; blue
      checksums: 2a45e149-1f9cb189 24343042-24343042
    s77:
      key: -2; -3; -1; blue
      checksums: bd13d9fd-87fb605f 86024e73-86024e73
the lesson's own work:
  spec: |
    data: {generate: {shape: blobs, rows: 6}}
    model: {weights: random}
    train: {rate: 0.5, epochs: 2}
    page:
      - question: {ask: Train it., answer: {w: model.weights, b: model.bias}}
  sheets:
    '1002':
      key: 0.78; 0.705; 0
      checksums: ec687c94-25f332de
    s77:
      key: 1.325; 0.425; -0.5
      checksums: 31aea8ac-59b0693f
a target, flips and a test set:
  spec: |
    data: {generate: {target: x1 - x2 + 0.1, rows: 8, flip: 0.125}}
    train: {epochs: 1, test: 0.25, shuffle: yes}
    page:
      - question: {ask: Train it., answer: {w: model.weights, b: model.bias}}
  sheets:
    '1002':
      key: 0.53; -0.77; 0
      checksums: 24e8e474-cf28cf0e
    s77:
      key: 0.78; 0.47; 0
      checksums: ff799447-9ffd6155
a random mistake:
  spec: |
    data: and
    train: {pick: mistake}
    page:
      - question: {ask: Train it., answer: {w: model.weights, b: model.bias}}
  sheets:
    '1002':
      key: 1; 1; -2
      checksums: 27cf69ed-5654c9f7
    s77:
      key: 1; 1; -2
      checksums: 83792f6b-48b99996
a random network:
  spec: |
    model: {hidden: [{units: 2, activation: relu}], weights: random, activation: identity}
    cases: {a: [1, 2]}
    page:
      - question: {ask: Find the output., answer: cases.a.output}
  sheets:
    '1002':
      key: '0'
      checksums: f9c0c55d-c34ad214
    s77:
      key: '-0.2834'
      checksums: 86a3684c-5f054a83
exercises on a neuron:
  spec: |
    data: or
    train: {}
    page:
      - exercise: {ask: [z, classify, flip, weights, line, update, table, mistakes, converges], count: 9}
  sheets:
    '1002':
      key: 8; 1; -4; -3; 2; -1; -2; 2; 1; 1; -3; -0.8; -0.8; -4; 0; 1; -1.5; -1.5; -0.5; 0; 1.5;
        -1.5; -1; -1; 0; 1.5; -1.5; -1; -1; 0; 2; -1; -0.5; 1; 1; yes
      checksums: 7224a7bf-7224a7bf 0abbae7d-0abbae7d daf1bfb8-daf1bfb8 fc78dc41-fc78dc41 7bc4e734-7bc4e734
        42eb892c-42eb892c 41d79442-41d79442 a8ba8784-a8ba8784 d0a9f818-d0a9f818
    s77:
      key: 5; 1; -5; -3; 2; 1; -3; 2; -3; 2; 1.2; -1.8; -3; 0; -1; 1; -3; -2; 0; -1; 2; -2; -3;
        0; 0; 2; -1; 1; 1; 0; 2; -1; 3; 2; no
      checksums: 99f3290d-99f3290d 81ecabc9-81ecabc9 618287ae-618287ae ec962c2d-ec962c2d afc22a1c-afc22a1c
        0ad5f97a-0ad5f97a 51df43eb-51df43eb 73d7d343-73d7d343 5e3d89f7-5e3d89f7
exercises on a network:
  spec: |
    data: xor
    model: {hidden: [{units: 2}], activation: sigmoid}
    train: {rate: 0.5, epochs: 1}
    page:
      - exercise: {ask: [forward, loss, backprop], count: 3}
  sheets:
    '1002':
      key: 0.668; 0.332; 0.866; 0.704; 0.141; 0.160; 0.150; -0.1314; -0.0233; -0.0124; 0.8520;
        -0.1116
      checksums: 8b22aadc-8b22aadc b5b803ab-b5b803ab 5af70187-5af70187
    s77:
      key: 0.475; 0.599; 1.279; 0.782; 0.136; 0.104; 0.120; 0.1481; -0.0313; -0.0037; -0.8539;
        -0.3157
      checksums: 59e40af9-59e40af9 8168acea-8168acea 053e4e19-053e4e19

signed targets:
  spec: |
    data: and
    train: {rule: signed}
    page: [exercise: {ask: converges, count: 3}]
  sheets:
    '1':
      key: no; no; yes
      checksums: 3ac826f1-3ac826f1 de243a78-de243a78 334367c3-334367c3
