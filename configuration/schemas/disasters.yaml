# Disasters and accidents, each with its own dead and injured.
Earthquake:
  description: The ground shakes in an earthquake.
  examples: [earthquake, quake, tremor, aftershock, shook]
  roles:
    Magnitude: {description: what magnitude it had, kind: number}
    Place: where it strikes
    Dead: {description: how many people were killed, kind: number}
    Injured: {description: how many people were injured, kind: number}
Flood:
  description: Water covers land that is normally dry.
  examples: [flood, flooded, flooding, inundated, submerged, tsunami]
  roles:
    Place: {description: the area under water, several: true}
    Cause: the rain, river or wave that brings the water
    Dead: {description: how many people were killed, kind: number}
    Injured: {description: how many people were injured, kind: number}
Storm:
  description: A violent storm hits an area.
  examples: [storm, hurricane, typhoon, tornado, blizzard, made landfall]
  roles:
    Name: what the storm is called
    Place: {description: where it hits, several: true}
    Wind speed: what speed the wind reached
    Dead: {description: how many people were killed, kind: number}
    Injured: {description: how many people were injured, kind: number}
Fire:
  description: A building, a vehicle or land burns.
  examples: [fire, blaze, wildfire, burned, caught fire, gutted]
  roles:
    Property: what burns
    Cause: what starts the fire
    Place: where it burns
    Dead: {description: how many people were killed, kind: number}
    Injured: {description: how many people were injured, kind: number}
Explosion:
  description: Something blows up.
  examples: [explosion, blast, exploded, blew up]
  roles:
    Object: what explodes
    Cause: what sets it off
    Place: where it happens
    Dead: {description: how many people were killed, kind: number}
    Injured: {description: how many people were injured, kind: number}
Crash:
  description: A car, a train, a ship or an aircraft has an accident.
  examples: [crashed, collided, derailed, capsized, crash, collision]
  roles:
    Vehicle: {description: the vehicle that crashes, several: true}
    Obstacle: what it hits
    Place: where it happens
    Dead: {description: how many people were killed, kind: number}
    Injured: {description: how many people were injured, kind: number}
Collapse:
  description: A building, a bridge, a mine or a hillside gives way.
  examples: [collapsed, caved in, collapse, landslide, avalanche]
  roles:
    Structure: what gives way
    Cause: why it gives way
    Place: where it happens
    Dead: {description: how many people were killed, kind: number}
    Injured: {description: how many people were injured, kind: number}
Evacuation:
  description: People are moved or rescued from danger.
  examples: [evacuated, rescued, fled, displaced, evacuation, rescue]
  roles:
    People: {description: how many people are moved, kind: number}
    Rescuer: who moves them
    Origin: the place that they leave
    Destination: where they are taken
