# Elections, offices, laws and diplomacy.
Election:
  description: Voters choose someone for an office.
  examples: [elected, election, re-elected, won, runoff, polls]
  roles:
    Winner: who wins
    Loser: who is beaten
    Office: the post or body being elected
    Place: the country or area that votes
Candidacy:
  description: Someone stands or is put forward for an elected office.
  examples: [running for, candidacy, nominated, bid, entered the race]
  roles:
    Candidate: who stands
    Office: the post that they seek
    Party: their party
Appointment:
  description: Someone is given a government post.
  examples: [appointed, named, sworn in, appointment, inauguration]
  roles:
    Person: who gets the post
    Office: the post
    Appointer: who appoints them
Leaving office:
  description: A politician or an official resigns or is removed.
  examples: [resigned, stepped down, ousted, dismissed, resignation, impeachment]
  roles:
    Person: who leaves
    Office: the post that they leave
    Reason: why they leave
Legislation:
  description: Lawmakers or a leader adopt a law.
  examples: [passed, approved, enacted, signed into law, ratified, passage]
  roles:
    Lawmaker: the parliament or leader that adopts it
    Law: the bill or measure
    Votes: {description: how many voted for it, kind: number}
Protest:
  description: People demonstrate in public.
  examples: [protested, marched, protest, rally, demonstration]
  roles:
    Protesters: {description: who protests, several: true}
    Turnout: {description: how many people protest, kind: number}
    Issue: what they are for or against
    Place: where they protest
Talks:
  description: Leaders or officials meet or negotiate.
  examples: [met, talks, summit, negotiations, meeting, negotiated]
  roles:
    Participant: {description: who takes part, several: true}
    Topic: what they discuss
    Place: where they meet
Agreement:
  description: Governments or parties reach a formal deal.
  examples: [agreed, signed, treaty, accord, pact, ceasefire]
  roles:
    Party: {description: who makes the deal, several: true}
    Subject: what it covers
    Place: where it is made
Sanctions:
  description: A government penalises another country, a firm or a person.
  examples: [sanctioned, sanctions, embargo, blacklisted, froze assets]
  roles:
    Imposer: who imposes them
    Target: {description: who they are aimed at, several: true}
    Reason: why they are imposed
