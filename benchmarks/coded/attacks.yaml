Attack:
  description: Terrorists or guerrillas attack, bomb, kill or kidnap civilians, or damage civilian property.
  examples: [attack, bomb exploded, murdered, kidnapped, set fire]
  roles:
    Perpetrator: the people who carried it out
    Organization: the group responsible
    Target: {description: "the building, vehicle or facility attacked", several: true}
    Victim: {description: "who was killed, hurt or kidnapped", several: true}
    Weapon: the weapon or explosive used
