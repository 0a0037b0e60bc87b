# The instruments that pyvisa-sim plays for a simulated unit. They are not wired to the twin, so
# each meter always gives the same readings.
spec: "1.0"

devices:
  supply:
    eom: &newlines
      GPIB INSTR: {q: "\n", r: "\n"}
    properties:
      voltage:
        default: 0
        setter: {q: "VOLT {:f}"}
        specs: {type: float, min: 0, max: 30}
      current:
        default: 0
        setter: {q: "CURR {:f}"}
        specs: {type: float, min: 0, max: 3}
      output:
        default: 0
        getter: {q: "OUTP?", r: "{:d}"}
        setter: {q: "OUTP {:d}"}
        specs: {type: int, valid: [0, 1]}

  meter on a good lamp:
    eom: *newlines
    dialogues:
      - {q: "MEAS:CURR:DC? 0.01", r: "+2.00000000E-05"}
      - {q: "MEAS:CURR:DC? 1", r: "+1.80000000E-01"}

  meter on a lamp with an open string:
    eom: *newlines
    dialogues:
      - {q: "MEAS:CURR:DC? 0.01", r: "+2.00000000E-05"}
      - {q: "MEAS:CURR:DC? 1", r: "+1.20000000E-01"}

  meter that never answers:
    eom: *newlines

resources:
  GPIB0::5::INSTR: {device: supply}
  GPIB0::22::INSTR: {device: meter on a good lamp}
  GPIB0::23::INSTR: {device: meter on a lamp with an open string}
  GPIB0::24::INSTR: {device: meter that never answers}
