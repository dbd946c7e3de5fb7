# Crime and civil cases, from investigation to appeal.
Investigation:
  description: The police or a regulator look into a suspected offence.
  examples: [investigating, investigation, probe, inquiry, raided]
  roles:
    Investigator: who investigates
    Suspect: {description: who is investigated, several: true}
    Offence: the suspected wrong
Arrest:
  description: The police take someone into custody.
  examples: [arrested, detained, arrest, apprehended, taken into custody]
  roles:
    Suspect: {description: who is arrested, several: true}
    Authority: who makes the arrest
    Offence: what they are suspected of
    Place: where they are arrested
Charge:
  description: Prosecutors formally accuse someone of a crime.
  examples: [charged, indicted, charges, indictment, prosecuted]
  roles:
    Defendant: {description: who is charged, several: true}
    Prosecutor: who brings the charge
    Offence: the alleged crime
Lawsuit:
  description: Someone sues another in a civil court.
  examples: [sued, lawsuit, suit, class action, litigation]
  roles:
    Plaintiff: {description: who sues, several: true}
    Defendant: {description: who is sued, several: true}
    Claim: what the suit is about
    Court: the court that hears it
Trial:
  description: A court hears a case.
  examples: [trial, hearing, tried, stood trial, appeared in court]
  roles:
    Defendant: {description: who is on trial, several: true}
    Court: the judge or court
    Offence: the alleged crime
Conviction:
  description: A defendant is found guilty or admits guilt.
  examples: [convicted, found guilty, pleaded guilty, conviction]
  roles:
    Defendant: who is guilty
    Court: the judge, jury or court
    Offence: the crime
Acquittal:
  description: A defendant is cleared of a charge.
  examples: [acquitted, cleared, found not guilty, acquittal, exonerated]
  roles:
    Defendant: who is cleared
    Court: the judge, jury or court
    Offence: the alleged crime
Sentence:
  description: A court sets a punishment.
  examples: [sentenced, jailed, fined, sentence, sentencing]
  roles:
    Defendant: who is punished
    Penalty: the prison term, fine or other punishment
    Court: the judge or court
    Offence: the crime
Appeal:
  description: Someone asks a higher court to change a decision.
  examples: [appealed, appeal, challenged, petitioned]
  roles:
    Appellant: who appeals
    Decision: the ruling that is challenged
    Court: the higher court
Settlement:
  description: The parties end a legal dispute by agreement.
  examples: [settled, settlement, agreed to pay, out-of-court deal]
  roles:
    Payer: who pays to settle
    Recipient: who is paid
    Amount: what sum is paid
