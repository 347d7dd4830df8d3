title: A spam filter that reads
summary: Words become inputs, and the neuron finds out for itself which ones to distrust.
order: 430
inputs:
  free: {column: message, contains: free}
  money: {column: message, contains: money}
  win: {column: message, contains: win}
  claim: {column: message, contains: claim}
  click: {column: message, contains: click}
  urgent: {column: message, contains: urgent}
  lunch: {column: message, contains: lunch}
  meeting: {column: message, contains: meeting}
  thanks: {column: message, contains: thanks}
classes: {ham: Not spam, spam: Spam}
data:
  file: messages.csv
  target: label
  publish: yes
  source: Made up from templates, and model-labelled.
train: {shuffle: yes, keep: average, test: 0.25, epochs: 10}
cases:
  an_offer: Click to claim your free holiday
  an_invitation: Are you free for lunch?
  a_disguise: Cl1ck to cla1m your fr3e holiday
  free_alone: Free
  smuggled: Claim lunch
  bait: Claim your free money
  denial: Never claim that money is free
  reworded: Collect your cash at no cost
values:
  gap: cases.bait.z - cases.denial.z
expect:
  cases.an_offer.class: Spam
  cases.an_invitation.class: Not spam
  cases.a_disguise.class: Not spam
  cases.free_alone.class: Spam
  cases.smuggled.class: Not spam
  values.gap: 0
  cases.reworded.class: Not spam
page:
  - text: |
      [Our first spam filter](../1-one-neuron/spam.yaml) was handed its weights. This one gets only a list of
      words to look out for, and a pile of sorted messages. Each word is an input: 1 if the message has it, and
      0 if not.
  - data
  - text: |
      ## What it learnt

      Nobody told it which words are suspicious.
  - weights
  - text: |
      It gets {{ test.correct }} of the {{ test.total }} test messages right, but do not be too impressed. They were
      made from a few templates, so they are very like those that it trained on. Real mail is harder.

      ## One word against another

      By itself, "free" is enough to mark a message as spam. But another word can outweigh it.
  - calculation: an_invitation
  - text: |
      ## Try it

      Type a message, and watch its words turn into inputs. Write one that is honest and gets caught. Then write a swindle that gets through.
  - try: an_offer
  - question:
      ask: The filter gives "Claim your free money" a certain sum. Which of these gets exactly the same?
      choices:
        - Collect your cash at no cost
        - Never claim that money is free
        - Claim your free money at the meeting
        - Claim your free holiday
      answer: Never claim that money is free
      solution: |
        It has the same three words from the list, and the filter sees nothing else: no order, no "never" and no meaning. The message about cash
        means the same as ours, and sails through.
  - text: |
      ## How to fool it

      One way is to pad the message with words that the filter trusts. Tick "claim", and find the least that will smuggle it past.
  - explore:
      show: [contributions, calculation]
      controls: [inputs.free, inputs.money, inputs.claim, inputs.click, inputs.lunch, inputs.thanks]
  - text: |
      Another is to misspell the words, so that it sees an empty page.
  - calculation: a_disguise
  - text: |
      That is one reason why spam is spelt so oddly, and why a filter can never stop learning.
